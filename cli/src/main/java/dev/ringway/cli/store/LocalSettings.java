package dev.ringway.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.Console;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.AtomicFile;
import dev.ringway.store.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Writes the settings of a local store's nodes. A new node gets those of the best protected node that is there. */
record LocalSettings(LocalStore store, Console console) {
    private static final String USUAL = "secret_file: ../secret\n";

    /** Gives settings to the nodes that need them. Those of a node with data stay, so that its user may edit them. */
    void provide(List<String> nodes) {
        List<String> used = store.nodesWithData();
        List<String> needy = nodes.stream()
                .filter(node -> !used.contains(node) || !Files.exists(store.settingsOf(node)))
                .toList();
        try {
            writeOnce(store.dir.resolve("secret"), UUID.randomUUID() + "\n");
            if (!needy.isEmpty()) {
                Optional<String> model = bestProtected(used).or(() -> bestProtected(store.nodesOnDisk()));
                for (String node : needy) {
                    provide(node, model);
                }
            }
        } catch (IOException e) {
            throw InputException.of(store.dir.toString(), e);
        }
    }

    private void provide(String node, Optional<String> model) throws IOException {
        Path file = store.settingsOf(node);
        // Left by a node that was removed, it may hold a password that has since been changed.
        if (model.isPresent() && Files.exists(file) && !read(node).isAsStrictAs(read(model.get()))) {
            Path old = Files.move(
                    file, file.resolveSibling(file.getFileName() + ".old"), StandardCopyOption.REPLACE_EXISTING);
            console.say(file + " lacked the password, secret or TLS of " + model.get() + ", and is now " + old + ".");
        }
        DataFolder.makePrivate(store.folderOf(node));
        if (!Files.exists(file)) {
            String shared = model.map(other -> read(other)
                            .forSibling(store.folderOf(node), Resizing.number(node) - Resizing.number(other)))
                    .orElse(USUAL);
            writeOnce(file, "name: " + node + "\nmap: ../map.json\ndata: .\n" + shared);
        }
    }

    private Optional<String> bestProtected(List<String> nodes) {
        return nodes.stream()
                .filter(node -> Files.exists(store.settingsOf(node)))
                .max(Comparator.comparingInt(
                        node -> read(node).settings().protections().size()));
    }

    private NodeFile read(String node) {
        return new NodeFile(store.settingsOf(node));
    }

    private static void writeOnce(Path file, String content) throws IOException {
        if (!Files.exists(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            AtomicFile.write(file, content.getBytes(UTF_8));
        }
    }
}
