package fmath_test

import (
	"fmt"

	"github.com/swath-ecs/swath/kernels/fmath"
)

func Example() {
	fmt.Println(fmath.Exp(1.0), fmath.Log(float32(10)), fmath.Sin(1.0))
	fmt.Println(fmath.Pow(2.0, 10), fmath.Pow(1.0001, 1e6), fmath.Pow[float32](10, 0.3))
	// Output:
	// 2.7182818284590455 2.3025851 0.8414709848078965
	// 1024 2.6747109931126854e+43 1.9952624
}
