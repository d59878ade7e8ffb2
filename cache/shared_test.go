package cache

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const keys = 60

type member struct {
	*Shared
	server *httptest.Server
	loads  atomic.Int32
}

// newMembers starts three members, of which alter may change the last.
func newMembers(t *testing.T, alter func(*member)) []*member {
	members, cluster := []*member{{}, {}, {}}, Cluster{Secret: "shared"}
	for _, m := range members {
		m.server = httptest.NewUnstartedServer(nil)
		cluster.Members = append(cluster.Members, m.server.Listener.Addr().String())
	}
	for i, m := range members {
		cluster.Self = cluster.Members[i]
		m.Shared = NewShared(1<<20, cluster, func(key string) ([]byte, error) {
			m.loads.Add(1)
			return []byte(key), nil
		})
		m.server.Config.Handler = m.Shared
	}
	alter(members[2])
	for _, m := range members {
		m.server.Start()
		t.Cleanup(m.server.Close)
	}
	return members
}

func (m *member) getAll(t *testing.T) {
	for i := range keys {
		key := "a/b?c=d&e=% " + strconv.Itoa(i)
		value, err := m.Get(key)
		require.NoError(t, err)
		require.Equal(t, key, string(value))
	}
}

func TestEachKeyIsLoadedOnceInTheCluster(t *testing.T) {
	members, loads := newMembers(t, func(*member) {}), 0
	for _, m := range members {
		m.getAll(t)
		loads += int(m.loads.Load())
	}
	assert.Equal(t, keys, loads)
}

func TestUnfitPeerCostsOneTryAndNoError(t *testing.T) {
	for fault, alter := range map[string]func(*member){
		"dead": func(m *member) { _ = m.server.Listener.Close() },
		"hung": func(m *member) {
			m.server.Config.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		},
		"cut short": func(m *member) {
			m.server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") })
		},
		"another secret": func(m *member) { m.cluster.Secret = "other" },
	} {
		t.Run(fault, func(t *testing.T) {
			members := newMembers(t, alter)
			members[0].getAll(t)
			assert.EqualValues(t, 1, members[0].Failed.Load())
			assert.Zero(t, members[2].loads.Load())
		})
	}
}

func TestPeerThatCannotLoadIsStillAsked(t *testing.T) {
	var asked atomic.Int32
	members := newMembers(t, func(m *member) {
		m.load = func(string) ([]byte, error) {
			asked.Add(1)
			return nil, http.ErrMissingFile
		}
	})
	members[0].getAll(t)
	assert.Greater(t, asked.Load(), int32(1))
	assert.Zero(t, members[0].Failed.Load())
}

func TestStrangerIsRefusedEvenWithNoSecretSet(t *testing.T) {
	for _, secret := range []string{"", "shared"} {
		answer := httptest.NewRecorder()
		NewShared(0, Cluster{Secret: secret}, nil).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/?key=a", http.NoBody))
		assert.Equal(t, http.StatusUnauthorized, answer.Code)
	}
}
