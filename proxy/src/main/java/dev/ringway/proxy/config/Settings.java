package dev.ringway.proxy.config;

import dev.ringway.formats.internal.Tree;
import dev.ringway.net.transport.Tls;
import io.netty.handler.ssl.SslContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pool's fields as typed values. A bad one gives an {@code InputException} with its line, and never its value. */
final class Settings {
    private final Tree tree;
    private final Path folder;

    /** Relative paths start at {@code folder}. */
    Settings(Tree tree, Path folder) {
        this.tree = tree;
        this.folder = folder;
    }

    boolean has(String name) {
        return tree.optional(name).isPresent();
    }

    Tree field(String name) {
        return tree.field(name);
    }

    String text(String name) {
        return tree.optional(name).map(Tree::text).orElse("");
    }

    int number(String name, int otherwise, int least) {
        return has(name) ? (int) field(name).wholeNumber(least, Integer.MAX_VALUE) : otherwise;
    }

    int mebibytes(String name, long otherwise) {
        return (int) (has(name) ? field(name).wholeNumber(1, 512) << 20 : otherwise);
    }

    boolean flag(String name, boolean otherwise) {
        if (!has(name)) {
            return otherwise;
        }
        return switch (text(name).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw field(name).error("'" + name + "' must be true or false");
        };
    }

    /** Reads one password or a list of them. */
    List<String> passwords(String name) {
        Tree value = field(name);
        List<Tree> items = value.isList() ? value.items() : List.of(value);
        List<String> passwords = items.stream().map(Tree::text).toList();
        if (passwords.contains("")) {
            throw value.error("a password cannot be empty; write [] to ask for none");
        }
        return passwords;
    }

    @Nullable
    SslContext tls(String name, Function<Tls, SslContext> side) {
        if (!has(name)) {
            return null;
        }
        Tree files = field(name);
        files.allowOnly("certificate", "key", "ca");
        Function<String, @Nullable Path> path = part ->
                files.optional(part).map(file -> folder.resolve(file.text())).orElse(null);
        try {
            return side.apply(new Tls(path.apply("certificate"), path.apply("key"), path.apply("ca")));
        } catch (IllegalArgumentException e) {
            throw files.error(name + ": " + e.getMessage());
        }
    }

    /** Returns a path as seen from the config file. A URL stays as it is. */
    String place(String name) {
        return text(name).contains("://")
                ? text(name)
                : folder.resolve(text(name)).toString();
    }
}
