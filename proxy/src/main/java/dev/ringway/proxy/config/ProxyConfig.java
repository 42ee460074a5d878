package dev.ringway.proxy.config;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.configs.NutcrackerPool;
import dev.ringway.net.transport.Address;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A checked config file.
 *
 * @param notes one for each setting that is treated otherwise than by twemproxy
 */
public record ProxyConfig(List<PoolConfig> pools, List<String> notes) {
    /**
     * Where a config comes from.
     *
     * @param map the home of a map that replaces the servers of one pool
     * @param pool that pool's name, which a file with one pool does not need
     */
    public record Source(
            Path file, @Nullable String map, @Nullable String pool) {
        public Source(Path file) {
            this(file, null, null);
        }

        /** Throws an {@code InputException} with the line at fault. */
        public ProxyConfig read() {
            return parse(TextFile.read(file));
        }

        public ProxyConfig parse(TextFile text) {
            List<NutcrackerPool> pools = NutcrackerPool.parse(text);
            List<String> names = pools.stream().map(NutcrackerPool::name).toList();
            if (map != null && (pool == null ? pools.size() > 1 : !names.contains(pool))) {
                throw text.error(1, "say with --pool which pool follows the map: " + String.join(", ", names));
            }
            List<PoolReader> readers = new ArrayList<>();
            for (NutcrackerPool each : pools) {
                boolean follows = pool == null || pool.equals(each.name());
                readers.add(new PoolReader(each, file.toAbsolutePath().resolveSibling(""), follows ? map : null));
            }
            protectOtherPools(readers);
            List<PoolConfig> configs = readers.stream().map(PoolReader::read).toList();
            Set<Address> taken = new HashSet<>();
            for (int i = 0; i < pools.size(); i++) {
                if (!taken.add(configs.get(i).listening().address())) {
                    throw pools.get(i).settings().field("listen").error("another pool listens there already");
                }
            }
            return new ProxyConfig(
                    configs,
                    readers.stream().flatMap(reader -> reader.notes().stream()).toList());
        }
    }

    // Cleaning a cache's ranges would take with it the keys of any pool in the same database.
    private static void protectOtherPools(List<PoolReader> pools) {
        Set<String> kept = new HashSet<>();
        pools.stream().filter(pool -> !pool.isCache()).forEach(pool -> kept.addAll(pool.databases()));
        for (PoolReader pool : pools) {
            Optional<String> shared =
                    pool.databases().stream().filter(kept::contains).findFirst();
            if (pool.isCache() && shared.isPresent()) {
                pool.stopBeingACache(shared.get());
            }
        }
    }
}
