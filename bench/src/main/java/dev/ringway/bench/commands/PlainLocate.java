package dev.ringway.bench.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.bench.lookups.TreeMapRing;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The peer of {@code ringway locate}: buffered lines through a TreeMap ring. Takes a servers and a keys file. */
public final class PlainLocate {
    private PlainLocate() {}

    public static void main(String[] args) throws IOException {
        TreeMapRing ring = new TreeMapRing(Files.readAllLines(Path.of(args[0])), 256);
        try (BufferedReader keys = Files.newBufferedReader(Path.of(args[1]));
                Writer out = new BufferedWriter(
                        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16)) {
            for (String key = keys.readLine(); key != null; key = keys.readLine()) {
                out.write(key + "\t" + ring.owner(key) + "\n");
            }
        }
    }
}
