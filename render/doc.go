// Package render draws worlds in software, and orders the passes that plugins
// add to a picture.
//
// A [Canvas] works by itself:
//
//	c, err := render.NewCanvas(640, 480)
//	...
//	c.SetCamera(render.Camera{Eye: render.Vec3{Z: 1}, Height: 10})
//	c.Disc(render.Vec3{}, 2, render.Style{Color: render.RGB(0xffcc33)})
//	err = png.Encode(w, c.Image())
//
// # By task
//
//   - Draw: [Canvas.Point], [Canvas.Line], [Canvas.Disc], [Canvas.Triangle],
//     [Canvas.Fill], [Style].
//   - Aim: [Camera], [Camera.Fit], [Framer].
//   - Draw from a system: [Attach], [Draws].
//   - Draw whatever has a position: [Plotter].
//   - Save: [Canvas.Image], [Animation].
//   - Draw from a plugin: [AddPass], [Register], [Resource].
//   - Run the plugins' passes: [Render], [Order].
//
// # Concurrency
//
// Nothing here is for more than one goroutine at a time. Drawing only reads the
// world, so several goroutines may each draw it on a canvas of their own.
package render
