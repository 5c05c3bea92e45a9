package guard_test

import (
	"testing"

	"assay/engines/base/seedtest"
)

func TestMain(m *testing.M) { seedtest.Main(m) }
