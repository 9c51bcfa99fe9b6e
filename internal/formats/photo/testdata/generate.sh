#!/bin/sh
# Makes the fixtures that Go cannot encode. Needs Perl, ImageMagick, libvips-tools and
# libheif-examples. Most show the four quarters that `quarters` in the tests lists.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

card() { # the size of a quarter, the colour of the last, and the file
	convert -size "$1" \( xc:'rgb(200,60,50)' xc:'rgb(70,160,90)' +append \) \
		\( xc:'rgb(60,80,190)' xc:"$2" +append \) -append -strip "$3"
}
card 520x64 'rgb(30,30,30)' "PNG24:$work/card.png"
card 64x64 'rgb(30,30,30)' "PNG24:$work/tile.png"
card 25x19 'rgb(30,30,30)' "PNG24:$work/tiny.png"
card 150x100 none "PNG32:$work/clear.png"
vips icc_transform "$work/card.png" "$work/p3.png" p3 --input-profile srgb

convert "$work/card.png" -interlace JPEG -sampling-factor 4:2:0 progressive.jpg
convert "$work/card.png" -sampling-factor 4:2:2 subsampled-422.jpg
convert "$work/card.png" -colorspace CMYK cmyk.jpg
convert "$work/card.png" -grayscale Rec601Luma grey.jpg
convert "$work/card.png" -strip PNG48:16-bit.png
convert "$work/card.png" -strip PNG8:palette.png
cp "$work/clear.png" clear.png
vips copy "$work/card.png" 'lossy.webp[Q=90,strip]'
vips copy "$work/card.png" 'lossless.webp[lossless,strip]'
vips copy "$work/clear.png" 'clear.webp[Q=90,strip]'
for type in jpg png webp; do vips copy "$work/p3.png" "p3.$type"; done
convert -size 8x8 xc:red xc:blue animated.webp

heif-enc -q 70 -o plain.heic "$work/card.png"
heif-enc -q 70 -o tiny.heic "$work/tiny.png"
heif-enc -q 70 -o clear.heic "$work/clear.png"
heif-enc -q 70 -o p3.heic "$work/p3.png"
heif-enc -q 70 -b 10 -o 10-bit.heic 16-bit.png
heif-enc -q 70 -o tile.heic "$work/tile.png"

vips black "$work/black.v" 600 800 --bands 3
vips linear "$work/black.v" "$work/flat.png" 1 128 --uchar
heif-enc -q 70 -o flat.heic "$work/flat.png"

# The card's samples, which the video stream alone declares to be in limited range.
limited() { heif-enc -q 70 -p x265:range=limited "$@"; }
vips crop "$work/card.png" "$work/odd.png" 0 0 1039 127
limited -o limited.heic "$work/card.png"
limited -p x265:colormatrix=bt709 -p x265:sar=5:7 -p x265:overscan=show -o limited-709.heic "$work/card.png"
limited -b 10 -o limited-10-bit.heic 16-bit.png
limited -o limited-tiled.heic "$work/odd.png" # an odd size is saved as a grid
heif-enc -q 70 -p chroma=444 -p x265:colormatrix=gbr -o gbr.heic "$work/card.png"

vips copy "$work/card.png" 'lzw.tiff[compression=lzw,strip]'
vips copy "$work/card.png" 'tiled.tiff[compression=deflate,tile,strip]'
vips copy 16-bit.png '16-bit.tiff[compression=deflate,strip]'
vips copy "$work/clear.png" 'clear.tiff[compression=deflate,strip]'
vips rot "$work/p3.png" "$work/turned.v" d270
vips copy "$work/turned.v" 'turned-p3.tiff[compression=deflate,profile=p3]'
perl -0777 -pi -e 's/(\x12\x01\x03\0\x01\0\0\0)\x01/$1\x06/' turned-p3.tiff # orientation 6
vips copy "$work/tiny.png" 'jpeg.tiff[compression=jpeg,strip]'
vips copy "$work/tiny.png" 'big.tiff[compression=deflate,bigtiff,strip]'
vips colourspace "$work/tiny.png" 'float.tiff[compression=deflate,strip]' scrgb
vips copy cmyk.jpg 'cmyk.tiff[compression=deflate,strip]'
