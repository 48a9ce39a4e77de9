package main

func Example() {
	main()
	// Output: {7.5 10} true
}
