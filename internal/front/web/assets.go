package web

import (
	"fmt"
	"io/fs"
	"path"

	"jiwon/internal/platform/ident"
)

var mediaTypes = map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

// bundle is a site's assets joined by type into site.css, site.js and site.svg, since each request costs a Lambda
// invocation.
type bundle struct {
	files   map[string]string
	version string
}

func pack(sources ...fs.FS) (bundle, error) {
	b := bundle{files: map[string]string{}}
	for _, source := range sources {
		entries, err := fs.ReadDir(source, "assets")
		if err != nil {
			return b, fmt.Errorf("list the assets: %w", err)
		}
		for _, entry := range entries {
			text, err := fs.ReadFile(source, "assets/"+entry.Name())
			if err != nil {
				return b, fmt.Errorf("read an asset: %w", err)
			}
			b.files["site"+path.Ext(entry.Name())] += string(text)
			b.version = ident.Hash(b.version, string(text))[:12]
		}
	}
	return b, nil
}

func (s *Site) serveAsset(v *Visit) error {
	assets, err := s.assets()
	if err != nil {
		return err
	}
	text, found := assets.files[v.Path("name")]
	if !found {
		return ErrNoPage
	}
	if v.Query("v") == assets.version {
		v.w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	v.Write(mediaTypes[path.Ext(v.Path("name"))], text)
	return nil
}
