package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.net.transport.Tls;
import dev.ringway.report.page.Words;
import dev.ringway.store.client.Login;
import dev.ringway.store.transfer.RedisSource;
import dev.ringway.store.transfer.Transfers;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Copy the strings and hashes of a running Redis or Redis Cluster into a store, with their expiry.",
            "The source is only read. Every key that is not taken is named, and the exit status is then 1."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway import 127.0.0.1:6379 --map ringway-data/map.json"})
final class ImportCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(
            paramLabel = "SOURCE",
            description = "host:port, redis://host:port/DB, or rediss://… for TLS. For a cluster, any of its nodes.")
    String source = "";

    @Option(names = "--replace", description = "Overwrite keys that the store has.")
    boolean replace;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--from-user", paramLabel = "NAME", description = "Log in to the source as this user.")
    @Nullable
    String user;

    @Option(
            names = "--from-password-file",
            paramLabel = "FILE",
            description = "Holds the source's password; or set RINGWAY_FROM_PASSWORD.")
    @Nullable
    Path passwordFile;

    @Option(names = "--from-ca", paramLabel = "PEM", description = "Reach the source by TLS, and trust only these.")
    @Nullable
    Path authorities;

    @Option(names = "--from-cert", paramLabel = "PEM", description = "Show the source this client certificate.")
    @Nullable
    Path certificate;

    @Option(names = "--from-key", paramLabel = "PEM", description = "Its key.")
    @Nullable
    Path key;

    @Mixin
    StoreOptions store = new StoreOptions();

    ImportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (source.endsWith(".rdb") && !source.contains("://")) {
            throw CommandFailure.badInput("the source is a running server; for an RDB file, start a Redis on it");
        }
        RedisUrl url = RedisUrl.parse(source);
        Login login = login(url);
        return store.with(running -> {
            try (RedisSource redis =
                    new RedisSource(url.address(), login, url.database().orElse(0))) {
                List<String> omissions = url.database().isPresent() ? List.of() : otherDatabases(redis, url);
                List<String> unchecked = redis.hasInfo() ? List.of() : List.of(unchecked(url));
                return new LoadReport(console, json, "Importing", -1, unchecked)
                        .of(onlooker -> Transfers.importFrom(redis, running, replace, onlooker), omissions);
            }
        });
    }

    private Login login(RedisUrl url) {
        if (passwordFile != null && !url.password().isEmpty()) {
            throw CommandFailure.badInput("give the source's password either in its URL or with --from-password-file");
        }
        Optional<SSLContext> encryption = LoginOptions.encryption(url.tls(), new Tls(certificate, key, authorities));
        return new Login(
                user == null ? url.user() : user,
                url.password().isEmpty()
                        ? LoginOptions.password(passwordFile, "RINGWAY_FROM_PASSWORD")
                        : url.password(),
                encryption,
                "give --from-password-file or set RINGWAY_FROM_PASSWORD",
                encryption.isEmpty()
                        ? "if it uses TLS, write rediss:// or give --from-ca"
                        : "if it asks for a client certificate, give --from-cert and --from-key");
    }

    private static String unchecked(RedisUrl url) {
        return "The source does not answer INFO, so it was not checked for a restart during the import, which can make it"
                + " miss keys" + (url.database().isPresent() ? "." : ", nor for keys in other databases than 0.");
    }

    private static List<String> otherDatabases(RedisSource redis, RedisUrl url) {
        return redis.otherDatabases().entrySet().stream()
                .map(other -> "Left out database " + other.getKey() + ", with " + Words.count(other.getValue(), "key")
                        + "; to take it, import " + url + "/" + other.getKey() + ".")
                .toList();
    }
}
