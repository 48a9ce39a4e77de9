package browsertest_test

import (
	"bufio"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/swath-ecs/swath/internal/check"
)

var shots = flag.String("shots", "", "write screenshots of the examples to this `folder`")

// start runs one of the project's programs, and returns the URL that it prints.
func start(t *testing.T, pkg string, args ...string) string {
	program := filepath.Join(t.TempDir(), filepath.Base(pkg))
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", program, pkg).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	stderr, err := cmd.StderrPipe()
	check.OK(t, err)
	check.OK(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(stderr).ReadString('\n')
	check.OK(t, err)
	return strings.TrimSpace(line[strings.LastIndex(line, " "):])
}

func TestScreenshots(t *testing.T) {
	if *shots == "" {
		t.Skip("-shots FOLDER takes screenshots")
	}
	for name, example := range map[string]struct {
		frames  int
		command []string
	}{
		"fountain":  {330, []string{"./cmd/swath", "run", "../../examples/scenes/fountain.json", "--serve", ":0", "--paused", "--history", "10"}},
		"boids":     {280, []string{"./examples/boids", "-boids", "20000", "-serve", ":0"}},
		"schelling": {18, []string{"./examples/schelling", "-side", "300", "-serve", ":0"}},
	} {
		t.Run(name, func(t *testing.T) {
			b, url := openTab(t), start(t, example.command[0], example.command[1:]...)
			b.do(chromedp.EmulateViewport(1440, 860), chromedp.Navigate(url))
			b.awaitPicture(0)
			// The page draws its plots from what it has seen go by.
			for part := range 18 {
				response, err := http.Post(fmt.Sprint(url, "api/seek?frame=", example.frames*(part+1)/18), "", nil)
				check.OK(t, err)
				response.Body.Close()
				time.Sleep(300 * time.Millisecond)
			}
			b.click("#back")
			b.awaitPicture(example.frames - 1)
			b.do(chromedp.MouseClickXY(800, 480))
			b.await(query("#values input")+" !== null", "true")
			for _, size := range [][2]int64{{1440, 860}, {960, 640}} {
				b.do(chromedp.EmulateViewport(size[0], size[1]), chromedp.Sleep(1500*time.Millisecond))
				png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
				check.OK(t, err)
				check.OK(t, os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%d.png", name, size[0])), png, 0o666))
			}
		})
	}
}
