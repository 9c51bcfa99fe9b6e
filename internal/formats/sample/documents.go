package sample

import (
	"encoding/xml"
	"fmt"
	"strings"
)

const (
	openXML       = "http://schemas.openxmlformats.org/"
	relationships = openXML + "officeDocument/2006/relationships"
)

// DOCX returns a Word document with a paragraph for each line of the text.
func DOCX(text string) []byte {
	const space = `<w:t xml:space="preserve">`
	return Zip(
		"[Content_Types].xml", contentTypes("word/document.xml", "wordprocessingml.document.main"),
		"_rels/.rels", Links("officeDocument", "word/document.xml"),
		"word/document.xml", xml.Header+`<w:document xmlns:w="`+openXML+`wordprocessingml/2006/main"><w:body>`+
			paragraphs(text, "<w:p><w:r>"+space, "</w:t><w:tab/>"+space, "</w:t></w:r></w:p>")+"</w:body></w:document>",
	)
}

// PPTX returns one slide with a paragraph for each line of the text. It has no
// master or theme, which PowerPoint may ask for.
func PPTX(text string) []byte {
	const spaces = ` xmlns:p="` + openXML + `presentationml/2006/main" xmlns:a="` +
		openXML + `drawingml/2006/main" xmlns:r="` + relationships + `">`
	return Zip(
		"[Content_Types].xml", contentTypes("ppt/presentation.xml", "presentationml.presentation.main",
			"ppt/slides/slide1.xml", "presentationml.slide"),
		"_rels/.rels", Links("officeDocument", "ppt/presentation.xml"),
		"ppt/presentation.xml", xml.Header+"<p:presentation"+spaces+`<p:sldIdLst><p:sldId id="256" r:id="rId1"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels", Links("slide", "slides/slide1.xml"),
		"ppt/slides/slide1.xml", xml.Header+"<p:sld"+spaces+"<p:cSld><p:spTree><p:sp><p:txBody><a:bodyPr/>"+
			paragraphs(text, "<a:p><a:r><a:t>", "\t", "</a:t></a:r></a:p>")+"</p:txBody></p:sp></p:spTree></p:cSld></p:sld>",
	)
}

// ODT returns an OpenDocument text with a paragraph for each line of the text.
func ODT(text string) []byte {
	const kind, oasis = "application/vnd.oasis.opendocument.text", "urn:oasis:names:tc:opendocument:xmlns:"
	return Zip(
		"mimetype", kind,
		"META-INF/manifest.xml", xml.Header+`<manifest:manifest xmlns:manifest="`+oasis+`manifest:1.0">`+
			`<manifest:file-entry manifest:full-path="/" manifest:media-type="`+kind+`"/>`+
			`<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>`,
		"content.xml", xml.Header+`<office:document-content xmlns:office="`+oasis+`office:1.0" xmlns:text="`+
			oasis+`text:1.0"><office:body><office:text>`+
			paragraphs(text, "<text:p>", "<text:tab/>", "</text:p>")+"</office:text></office:body></office:document-content>",
	)
}

// HWPX returns one section with a paragraph for each line of the text. It has no
// styles, so no word processor opens it.
func HWPX(text string) []byte {
	const hancom = "http://www.hancom.co.kr/hwpml/2011/"
	return Zip(
		"mimetype", "application/hwp+zip",
		"Contents/section0.xml", xml.Header+`<hs:sec xmlns:hs="`+hancom+`section" xmlns:hp="`+hancom+`paragraph">`+
			paragraphs(text, "<hp:p><hp:run><hp:t>", "<hp:tab/>", "</hp:t></hp:run></hp:p>")+"</hs:sec>",
	)
}

// Links returns the relationships of a part of an Office document, each given as a
// kind and then its target. Their ids are rId1, rId2 and so on.
func Links(kindsAndTargets ...string) string {
	list := xml.Header + `<Relationships xmlns="` + openXML + `package/2006/relationships">`
	for i := 0; i+1 < len(kindsAndTargets); i += 2 {
		list += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, i/2+1, relationships, kindsAndTargets[i], kindsAndTargets[i+1])
	}
	return list + "</Relationships>"
}

func contentTypes(partsAndKinds ...string) string {
	list := xml.Header + `<Types xmlns="` + openXML + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`
	for i := 0; i+1 < len(partsAndKinds); i += 2 {
		list += fmt.Sprintf(`<Override PartName="/%s" ContentType="application/vnd.openxmlformats-officedocument.%s+xml"/>`, partsAndKinds[i], partsAndKinds[i+1])
	}
	return list + "</Types>"
}

// paragraphs returns the XML of the text, given the tags around a line and for a tab.
func paragraphs(text, before, tab, after string) string {
	var escaped strings.Builder
	must(xml.EscapeText(&escaped, []byte(text)))
	return before + strings.NewReplacer("&#xA;", after+before, "&#x9;", tab).Replace(escaped.String()) + after
}
