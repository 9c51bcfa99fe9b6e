// Judges a file by its content before it is sent, so that its owner hears of a wrong one while they
// can still choose another. The server judges again; a test holds the two to the same verdicts.
// Each function returns the name of what is wrong, or nothing.

const drawable = /^(\xff\xd8\xff|\x89PNG|RIFF....WEBP)/s;
const otherPhotos = /^(II\*\0|MM\0\*|....ftyp(hei[cxms]|hev[cxms]|mif1|msf1))/s;
const pdf = /^(\xef\xbb\xbf|\n)?%PDF-/;
const plainResumes = /^(\{\\rtf|HWP Document File V|GIF8|BM....\0\0\0\0|....ftypavi[fs])/s;
const programEndings = /\.(exe|com|scr|pif|msi|bat|cmd|lnk|hta|jar|apk|jse?|vb[se]|wsf|ps1|reg|sh|command)[. ]*$/i;
const textEndings = /^[^.]*$|\.(txt|text|md|markdown|rst|tex|csv|tsv)$/i;
const documentEndings = /\.(pdf|docx?|hwpx?|rtf|odt|pptx|xlsx|zip)$/i;

// bytesOf gives each byte as one character.
async function bytesOf(blob) {
  return Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
}

async function faultOf(file, kind) {
  if (file.size === 0 || kind === "import" || kind === "archive") return undefined; // the server says what is wrong with these at once
  const head = await bytesOf(file.slice(0, 4096));
  return ["photo", "logo", "cover"].includes(kind) ? photoFault(file, head) : resumeFault(file, head);
}

async function photoFault(file, head) {
  if (!drawable.test(head)) return otherPhotos.test(head) ? undefined : "wrongType";
  return createImageBitmap(file, { resizeWidth: 8, resizeHeight: 8 }).then((drawn) => drawn.close(), () => "damaged");
}

async function resumeFault(file, head) {
  if (programEndings.test(file.name)) return "wrongType";
  if (pdf.test(head)) return pdfFault(file);
  if ([plainResumes, drawable, otherPhotos].some((signature) => signature.test(head))) return undefined;
  if (head.startsWith("PK\x03\x04")) return archiveFault(file, head);
  if (head.startsWith("\xd0\xcf\x11\xe0")) return compoundFault(file);
  const isText = /^(\xff\xfe|\xfe\xff)/.test(head) || !/[\0-\x08\x0e-\x1a]/.test(head);
  if (isText && documentEndings.test(file.name)) return "damaged";
  return isText && textEndings.test(file.name) && !/^\s*(#!|<(!doctype|html|svg|\?xml))/i.test(head) ? undefined : "wrongType";
}

// A PDF that is cut off lacks its last trailer. Only the server can tell whether one needs a password.
async function pdfFault(file) {
  const tail = await bytesOf(file.slice(-65_536));
  const trailer = tail.lastIndexOf("startxref");
  return trailer < 0 || /\d\s+obj\b/.test(tail.slice(trailer)) ? "damaged" : undefined;
}

async function archiveFault(file, head) {
  const tail = await bytesOf(file.slice(-66_000));
  const end = tail.lastIndexOf("PK\x05\x06");
  if (end < 0) return "damaged";
  const number = (text, at, size) => [...text.slice(at, at + size)].reduceRight((n, byte) => n * 256 + byte.charCodeAt(0), 0);
  const start = number(tail, end + 16, 4);
  const directory = await bytesOf(file.slice(start, start + Math.min(number(tail, end + 12, 4), 4 << 20)));
  const names = directory.split("PK\x01\x02").map((entry) => entry.slice(42, 42 + number(entry, 24, 2)));
  const has = (pattern) => names.some((name) => pattern.test(name));
  if (has(/^\[Content_Types]\.xml$/)) return has(/^(word\/document2?|ppt\/presentation|xl\/workbook)\.xml$/) ? undefined : "wrongType";
  if (has(/^(META-INF\/MANIFEST\.MF|AndroidManifest\.xml)$/)) return "wrongType";
  const declared = /^.{30}mimetype.{0,64}?application\/([\w.+-]+?)PK/s.exec(head)?.[1];
  return declared && !/^(hwp\+zip|vnd\.oasis\.opendocument\.text)$/.test(declared) ? "wrongType" : undefined;
}

// An old Office or HWP file names its streams in UTF-16, anywhere in the file.
async function compoundFault(file) {
  const text = new TextDecoder("utf-16le").decode(await file.arrayBuffer());
  if (text.includes("WordDocument\0") || text.includes("DocInfo\0")) return undefined;
  return text.includes("EncryptedPackage\0") ? "locked" : "wrongType";
}
