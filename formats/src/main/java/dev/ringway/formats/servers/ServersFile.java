package dev.ringway.formats.servers;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.configs.Configs;
import dev.ringway.formats.configs.Pool;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.formats.map.MapFile;
import dev.ringway.placement.Scheme;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells the kinds of servers file apart by their content, and reads them: a list, a table, a map, or another system's
 * config or listing. Throws an {@code InputException} that names the line of whatever cannot be used.
 */
public final class ServersFile {
    // As a terminal's log keeps them. No name may hold an escape, so dropping them changes no file that was valid.
    private static final Pattern COLOUR_CODE = Pattern.compile("\u001b\\[[0-9;]*+[mK]");

    private ServersFile() {}

    public static Servers read(Path path) {
        return parse(TextFile.read(path));
    }

    public static Servers parse(TextFile file) {
        return parse(file, Optional.empty());
    }

    /** {@code pool} names a pool, upstream, backend or data centre. It plays no part in a kind of file without them. */
    public static Servers parse(TextFile file, Optional<String> pool) {
        if (file.text().stripLeading().startsWith("{")) {
            return Servers.of(file.name(), MapFile.parse(file));
        }
        TextFile plain =
                new TextFile(file.name(), COLOUR_CODE.matcher(file.text()).replaceAll(""));
        return Configs.pool(plain, pool).map(chosen -> read(plain, chosen)).orElseGet(() -> ServerTable.parse(plain));
    }

    /** Returns whether a file is a table's header and nothing else, which suits a profile whose owners are numbers. */
    public static boolean isBareHeader(TextFile file) {
        return file.text().strip().lines().limit(2).count() == 1
                && Header.find(file, file.lines()).isPresent();
    }

    private static Servers read(TextFile file, Pool pool) {
        NodeList nodes = new NodeList(file);
        Scheme scheme = pool.read(nodes);
        return Servers.of(nodes, Optional.of(scheme));
    }
}
