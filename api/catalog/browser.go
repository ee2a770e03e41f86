package catalog

import "github.com/swarmtab/swarmtab/api/tool"

func (c *Catalog) browserTools() []tool.Tool {
	return []tool.Tool{}
}
