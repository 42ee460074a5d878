package dev.ringway.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Installs what Debian lacks under target/installs, once. */
public final class Installs {
    private Installs() {}

    /** Returns the folder with the programs of a conda-forge package, such as {@code valkey-server=9}. */
    public static Path conda(String spec) {
        return once(
                        spec,
                        folder -> new ProcessBuilder(
                                "micromamba", "create", "-y", "-q", "-p", folder + "/env", "-c", "conda-forge", spec))
                .resolve("env/bin");
    }

    /** Runs a CommonJS script that may require {@code ioredis} and {@code redis}, and returns what it prints. */
    public static String runWithNodeClients(String script) {
        Path folder = once(
                "node-clients-6",
                into -> new ProcessBuilder(
                        "npm",
                        "install",
                        "--prefix",
                        into.toString(),
                        "--no-audit",
                        "--no-fund",
                        "ioredis@6",
                        "redis@6"));
        return Program.run(folder, "node", "-e", script);
    }

    private static synchronized Path once(String name, Function<Path, ProcessBuilder> install) {
        Path folder = Checkout.path("target/installs").resolve(name.replaceAll("[^\\w.]", "-"));
        Path done = folder.resolve("installed");
        try {
            if (!Files.exists(done)) {
                Program.run(install.apply(Files.createDirectories(folder)));
                Files.writeString(done, "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folder;
    }
}
