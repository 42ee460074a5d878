package dev.ringway.formats.servers;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import java.nio.file.Path;

/** Tells the kinds of servers file apart by their content, and reads them. */
public final class ServersFile {
    private ServersFile() {}

    /** Throws an {@code InputException} that names the line of whatever cannot be used. */
    public static Servers read(Path path) {
        return parse(TextFile.read(path));
    }

    public static Servers parse(TextFile file) {
        if (file.text().stripLeading().startsWith("{")) {
            return Servers.of(file.name(), MapFile.parse(file));
        }
        return ServerTable.parse(file);
    }
}
