package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"strings"
)

// lazygal is a photo gallery, which reads its captions from the pictures.
func lazygal(l *lab) {
	var blank bytes.Buffer
	check(jpeg.Encode(&blank, image.NewGray(image.Rect(0, 0, 320, 240)), nil))
	photos, years := map[string]values{}, map[string]values{}
	for i := range pagesPerSite {
		year, notes := 2013+i, l.several("walk", 5, 5)
		about := notes[0]
		title := fmt.Sprint(l.phrase("country"), " ", year)
		l.write(fmt.Sprintf("photos/%d/album_description", year), fmt.Sprintf("Album name %q\nAlbum description %q\n", title, about))
		var albums []values
		for n, trip := range l.several("trip", 2, 4) {
			folder, summary, count := fmt.Sprintf("%d/trip-%d/", year, n+1), notes[n+1], l.between(2, 5)
			l.write("photos/"+folder+"album_description", fmt.Sprintf("Album name %q\nAlbum description %q\n", trip, summary))
			albums = append(albums, values{"title": trip, "description": summary, "photo_count": count})
			name := fmt.Sprint("IMG_", l.between(100, 999))
			for k := range count {
				l.write(fmt.Sprint("photos/", folder, name, k, ".jpg"), blank.String())
			}
			if n > 0 {
				continue
			}
			caption, author, camera, at := l.phrase("walk"), l.maybe(l.phrase("person")), l.phrase("camera"), l.moment()
			at = at.AddDate(year-at.Year(), 0, 0)
			iso, stop, maker := 100<<l.between(0, 5), l.oneOf("4", "8", "11", "16"), strings.Fields(camera)[0]
			tags := lines("set Exif.%s", []string{"Photo.UserComment " + caption, "Image.Make " + maker, "Image.Model " + camera, "Photo.DateTimeOriginal " + at.Format("2006:01:02 15:04:05"),
				fmt.Sprint("Photo.ISOSpeedRatings ", iso), "Photo.FNumber " + stop + "/1", "Photo.ExposureTime 1/" + l.oneOf("60", "250", "1000"), "Photo.FocalLength " + l.oneOf("24", "50", "135") + "/1"})
			tags += when(author, "set Exif.Image.Artist "+author+"\n")
			l.run("exiv2", "-m", l.write("tags.txt", tags), "photos/"+folder+name+"0.jpg")
			photos["/"+folder+name+"0.html"] = values{"caption": caption, "album": trip, "photographer": author, "camera": camera,
				"taken": shownAs(at, "02/01/2006 at 15:04", "on 02/01/2006 at 15:04", "02/01/2006"),
				"iso":   iso, "aperture": anyOf{"f/" + stop + ".0", "f/" + stop}}
		}
		years[fmt.Sprint("/", year, "/")] = values{"title": title, "description": about, "albums": albums}
	}
	l.run("lazygal", "--quiet", "-o", "site", "photos")
	l.serveFiles("site")
	l.site("lazygal-photo", text("caption"), text("album"), text("photographer"), text("taken").described("When the photo was taken"), text("camera"), integer("iso"), text("aperture")).pages(photos)
	l.site("lazygal-albums", text("title"), text("description"), records("albums", text("title"), text("description"), integer("photo_count"))).pages(years)
}
