package rtl

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/engines/rtl/token"
)

// findRoots finds the top module, unless it is given. A module that holds only binds and
// defparams is not a candidate: as in a simulator, it is elaborated beside the top, so that they apply.
func (c *compilation) findRoots(ctx context.Context) error {
	binders := c.binderSites()
	if c.Top != "" && len(binders) == 0 {
		return nil
	}
	roots, err := c.roots(ctx)
	if err != nil {
		return err
	}
	if c.Top == "" {
		tops := slices.DeleteFunc(slices.Clone(roots), func(name string) bool { return binders[name] != nil })
		switch {
		case len(tops) == 0:
			return errors.New("the sources have no module that could be the top")
		case len(tops) > 1:
			return severalTops(tops)
		}
		c.Top = tops[0]
	}
	// One whose paths start at another root, such as a test bench, cannot be elaborated without that.
	reachesOut := func(site token.Site) bool { return site.Target != c.Top && slices.Contains(roots, site.Target) }
	for _, name := range roots {
		if name != c.Top && binders[name] != nil && !slices.ContainsFunc(binders[name], reachesOut) {
			c.binders = append(c.binders, name)
		}
	}
	return nil
}

// roots returns the modules that nothing instantiates. A keyword that a .v file uses as a name can hide an instance.
func (c *compilation) roots(ctx context.Context) ([]string, error) {
	roots, err := c.job().Tops(ctx)
	if len(roots) == 1 || !slices.ContainsFunc(c.units, func(u unit) bool { return strings.HasSuffix(u.Name, ".v") }) {
		return roots, err
	}
	if err := c.writeUnits(true); err != nil {
		return nil, err
	}
	if c.job().Check(ctx) != nil {
		return roots, err
	}
	return c.job().Tops(ctx)
}

// binderSites returns the binds and defparams of each module that holds nothing else.
func (c *compilation) binderSites() map[string][]token.Site {
	sites := map[string][]token.Site{}
	for _, u := range c.units {
		if u.library || !strings.Contains(u.Text, "bind") && !strings.Contains(u.Text, "defparam") {
			continue
		}
		for _, site := range token.Sites(u.Text, nil) {
			if site.Unit != nil && site.Unit.OnlyBinds {
				sites[site.Unit.Name] = append(sites[site.Unit.Name], site)
			}
		}
	}
	return sites
}
