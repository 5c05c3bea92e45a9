package abstraction

import (
	"os"
	"strconv"
)

func tune(name string, value int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return value
}

var debug = tune("DEBUG", 0)
