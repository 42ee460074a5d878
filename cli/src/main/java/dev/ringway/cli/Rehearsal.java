package dev.ringway.cli;

import dev.ringway.cli.common.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs each short command once, so that the launcher's class archive holds what they load. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder of the examples, and the path of a file that it may write and delete. */
    public static void main(String[] args) throws IOException {
        String racks = Path.of(args[0], "racks.csv").toString();
        String pool = Path.of(args[0], "nutcracker.yml").toString();
        String file = args[1];
        try {
            run("plan", "--servers", racks, "--add", "new", "--replicas", "2");
            run("plan", "--servers", pool, "--add", "new", "--html", file);
            run("plan", "--servers", racks, "--add", "new", "--algorithm", "slots", "--out", file, "--json");
            run("inspect", "--map", file);
            run("locate", "--servers", file, "key", "--keys", racks);
            run("compare", "--servers", pool, "--add", "new", "--samples", "100");
            run("simulate", "failure", "--servers", racks, "--samples", "100");
        } finally {
            Files.deleteIfExists(Path.of(file));
        }
    }

    private static void run(String... args) {
        Console console =
                new Console(InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, false);
        if (Main.run(console, args) != 0) {
            throw new IllegalStateException("the rehearsal failed at " + String.join(" ", args));
        }
    }
}
