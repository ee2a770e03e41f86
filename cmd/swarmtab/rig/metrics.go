package rig

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Metrics reads /metrics. A key is a series as it is written, with its labels.
func (s *Server) Metrics() map[string]float64 {
	t := s.Home.t
	t.Helper()
	response := s.Owner(http.MethodGet, "/metrics", nil)
	require.Equal(t, http.StatusOK, response.Status, response.Body)
	values := map[string]float64{}
	for line := range strings.Lines(response.Body) {
		if split := strings.LastIndex(line, " "); !strings.HasPrefix(line, "#") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[split:]), 64)
			require.NoError(t, err, line)
			values[line[:split]] = value
		}
	}
	return values
}
