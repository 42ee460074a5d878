package dev.ringway.storetests;

import dev.ringway.testing.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A tmpfs in a mount namespace of its own, which needs no root and ends with this process. It is mounted noexec. */
final class SmallVolume implements AutoCloseable {
    private final Path mountPoint;
    private final Program holder;
    private final List<String> entry;

    SmallVolume(Path mountPoint, int mebibytes) {
        this.mountPoint = mountPoint;
        // The holder reads a pipe from this process.
        String script = "mkdir -p \"$0\"; mount -t tmpfs -o noexec,mode=755,size=" + mebibytes
                + "m tmpfs \"$0\"; echo made; exec cat";
        boolean root = Program.run(new ProcessBuilder("id", "-u")).strip().equals("0");
        holder = Program.start(
                        new ProcessBuilder("unshare", root ? "-m" : "-rm", "sh", "-ec", script, mountPoint.toString()))
                .awaitOutput("made");
        String target = "--target=" + holder.process().pid();
        entry = root
                ? List.of("nsenter", target, "--mount")
                : List.of("nsenter", target, "--mount", "--user", "--preserve-credentials");
    }

    /** Makes a command see the volume. */
    ProcessBuilder enter(ProcessBuilder builder) {
        builder.command().addAll(0, entry);
        return builder;
    }

    /** Returns the path by which this process reaches it. */
    Path path() {
        return Path.of("/proc/" + holder.process().pid() + "/root" + mountPoint);
    }

    long free() {
        return path().toFile().getUsableSpace();
    }

    /** Takes every free byte, as another program would. */
    void fill() {
        Program.run(enter(new ProcessBuilder(
                "sh", "-c", "cat /dev/zero >> \"$0/filler\" 2>/dev/null; true", mountPoint.toString())));
    }

    void deleteFiller() {
        try {
            Files.delete(path().resolve("filler"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        holder.close();
    }
}
