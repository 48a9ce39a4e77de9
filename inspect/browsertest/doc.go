// Package browsertest tests the inspector's page in Chromium. It is a module of
// its own, so that Swath's users do not depend on chromedp.
package browsertest
