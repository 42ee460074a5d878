package dev.ringway.cli.store;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Progress;
import dev.ringway.formats.InputException;
import dev.ringway.report.Json;
import dev.ringway.report.page.Words;
import dev.ringway.store.transfer.Contents;
import dev.ringway.store.transfer.Store;
import dev.ringway.store.transfer.Transfers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;

@Command(
        name = "backup",
        description = {
            "Copy every key of a running store, with its expiry, to a file.",
            "It holds every write acknowledged before it began. Each key is read whole at one moment, but different keys"
                    + " at different moments."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway backup monday.backup --map ringway-data/map.json"})
final class BackupCommand implements Runnable {
    private final Console console;

    @Parameters(paramLabel = "FILE", description = "Where to write it, or - for standard output.")
    Path file = Path.of("");

    @Option(names = "--replace", description = "Replace the file, once the new backup is whole.")
    boolean replace;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    StoreOptions store = new StoreOptions();

    BackupCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        boolean piped = file.toString().equals("-");
        if (piped && json) {
            throw CommandFailure.badInput("the backup and --json cannot share standard output");
        }
        if (!piped) {
            requireFreeToWrite();
        }
        Contents contents = store.with(running -> {
            try {
                return piped ? write(running, console.out()) : save(running);
            } catch (IOException e) {
                throw CommandFailure.failed(
                        String.valueOf(InputException.of(file.toString(), e).getMessage()));
            }
        });
        if (piped) {
            console.say("Backed up " + describe(contents));
        } else {
            print(console, json, "Backed up ", contents);
        }
    }

    private void requireFreeToWrite() {
        if (!Files.exists(file)) {
            if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
                throw new InputException(file.toString(), "its folder does not exist");
            }
        } else if (!Files.isRegularFile(file)) {
            throw CommandFailure.badInput(InputException.quote(file.toString()) + " is not a file");
        } else if (store.files().anyMatch(this::isTheFile)) {
            throw CommandFailure.badInput("the backup would overwrite " + file + ", which this command reads");
        } else if (!replace) {
            throw CommandFailure.badInput(file + " exists; choose another name, or give --replace");
        }
    }

    private boolean isTheFile(Path other) {
        try {
            return Files.isSameFile(file, other);
        } catch (IOException e) {
            return false; // Reading it will say what is wrong.
        }
    }

    /** The file appears only when it is whole and on disk, and only its owner may read it. */
    private Contents save(Store running) throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Path folder = target.resolveSibling(".");
        Path draft = Files.createTempFile(folder, "." + target.getFileName() + ".", ".part");
        draft.toFile().deleteOnExit();
        try (FileChannel channel = FileChannel.open(draft, WRITE);
                FileChannel listing = FileChannel.open(folder, READ)) {
            Contents contents = write(running, Channels.newOutputStream(channel));
            channel.force(true);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            listing.force(true);
            return contents;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Contents write(Store running, OutputStream out) throws IOException {
        try (Progress progress = new Progress(console, "Backing up", -1)) {
            return Transfers.backup(running, out, progress::reach);
        }
    }

    static void print(Console console, boolean asJson, String opening, Contents contents) {
        if (!asJson) {
            console.print(opening + describe(contents) + "\n");
            return;
        }
        try (JsonGenerator json = Json.open(console.out())) {
            json.writeStartObject();
            json.writeNumberProperty("keys", contents.keys());
            json.writeStringProperty("cluster", contents.cluster());
            json.writeStringProperty("started", contents.started().toString());
            json.writeStringProperty("finished", contents.finished().toString());
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    static String describe(Contents contents) {
        return Words.count(contents.keys(), "key") + ", as they were between "
                + contents.started().truncatedTo(ChronoUnit.SECONDS) + " and "
                + contents.finished().plusMillis(999).truncatedTo(ChronoUnit.SECONDS) + ".";
    }
}
