package sample

import (
	"os"
	"strconv"
)

func seed() uint64 { n, _ := strconv.Atoi(os.Getenv("SEED")); return uint64(2 + n) }
