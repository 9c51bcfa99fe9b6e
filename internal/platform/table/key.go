package table

import (
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf8"
)

type Key struct{ Partition, Sort string }

func isValid(k Key) bool {
	return k.Sort != "" && len(k.Sort) <= 1024 && len(k.Partition) <= 2048 && utf8.ValidString(k.Partition) && utf8.ValidString(k.Sort)
}

func attributesOf(k Key) attributes { return attributes{"pk": text(k.Partition), "sk": text(k.Sort)} }

// Tenant is whom the item belongs to, since a partition is <family>#<tenant>#….
func (k Key) Tenant() string {
	_, rest, _ := strings.Cut(k.Partition, "#")
	tenant, _, _ := strings.Cut(rest, "#")
	return tenant
}

// Owner is the last part of the item's partition.
func (k Key) Owner() string { return k.Partition[strings.LastIndex(k.Partition, "#")+1:] }

func Partition(parts ...string) string { return strings.Join(parts, "#") }

// Shard picks, from n partitions, the one for an id. Sharding spreads writes, since a partition takes only 1,000
// write units a second. n is part of the stored format: changing it moves items.
func Shard(base, id string, n uint32) string {
	return Partition(base, strconv.Itoa(int(crc32.ChecksumIEEE([]byte(id))%n)))
}

// Shards is all n partitions.
func Shards(base string, n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = Partition(base, strconv.Itoa(i))
	}
	return all
}
