package dev.ringway.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Where the project and its Java are. */
public final class Checkout {
    private Checkout() {}

    /** Returns a path below the root of the checkout. */
    public static Path path(String relative) {
        String root = Objects.requireNonNull(System.getProperty("ringway.root"), "run through Maven or ./benchmark");
        return Path.of(root).resolve(relative);
    }

    /** Returns the command that runs a class in a new JVM with this one's class path. Flags start with a dash. */
    public static List<String> java(List<String> flags, String mainClass, String... args) {
        List<String> command = new ArrayList<>(List.of(java()));
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(List.of(args));
        return command;
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
