package slang

import "context"

// Check returns the first error that slang finds in the sources that the arguments name.
func Check(ctx context.Context, scratch string, files *Files, arguments []string) error {
	_, err := run(ctx, scratch, files, arguments)
	return err
}
