package dev.ringway.cli.common;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.TextFile;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.UnknownOutcomeException;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import dev.ringway.membership.home.Tls;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Opens the home that {@code --map} names. As a mixin it adds the flags for TLS and a login; each has a variable in the
 * environment, which is all that a plain instance goes by.
 */
public final class Homes {
    /** Describes {@code --map}, for the commands that declare it. */
    public static final String WHERE = "A path, zk://host:2181/ringway or etcd://host:2379/ringway.";

    @Option(names = "--map-tls", description = "Reach ZooKeeper or etcd by TLS. Implied by the next two.")
    boolean tls;

    @Option(names = "--map-ca", paramLabel = "PEM", description = "Trust only these authorities.")
    @Nullable
    String authorities;

    @Option(names = "--map-cert", paramLabel = "PEM", description = "Show this client certificate.")
    @Nullable
    String certificate;

    @Option(names = "--map-key", paramLabel = "PEM", description = "Its key, if that is in a file of its own.")
    @Nullable
    String key;

    @Option(names = "--map-user", paramLabel = "NAME", description = "Log in to ZooKeeper or etcd as this user.")
    @Nullable
    String user;

    @Option(
            names = "--map-password-file",
            paramLabel = "FILE",
            description = "Holds the password; or set RINGWAY_MAP_PASSWORD.")
    @Nullable
    String passwordFile;

    /** Opens a home, which the caller closes. A client for ZooKeeper or etcd is loaded only if it is named. */
    public Home open(String where) {
        if (!where.contains("://")) {
            return Home.open(where);
        }
        // Both clients print a stack trace for each try at connecting. A home reports failures in its own words.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.zookeeper", "off");
        GrpcLog.LOGGER.setLevel(Level.OFF);
        return Home.open(where, access());
    }

    public ClusterMap read(String where) {
        return reporting(() -> {
            try (Home home = open(where)) {
                return new Cluster(home).map();
            }
        });
    }

    /** Runs work on a home, and ends the command with status 1 and the reason if the home or the cluster says no. */
    public static <T> T reporting(Supplier<T> work) {
        try {
            return work.get();
        } catch (HomeException | ChangeRefusedException | UnknownOutcomeException e) {
            throw CommandFailure.failed(String.valueOf(e.getMessage()));
        }
    }

    // A logger forgets its level once nothing refers to it.
    private static final class GrpcLog {
        static final Logger LOGGER = Logger.getLogger("io.grpc");
    }

    private Access access() {
        Access access = tls().map(Access.DEFAULT::withTls).orElse(Access.DEFAULT);
        Optional<String> name = setting(user, "USER");
        Optional<String> password = setting(passwordFile, "PASSWORD_FILE")
                .map(file -> password(Path.of(file)))
                .or(() -> setting(null, "PASSWORD"));
        if (name.isPresent() != password.isPresent()) {
            throw CommandFailure.badInput(
                    "a login needs both --map-user and a password, from --map-password-file or RINGWAY_MAP_PASSWORD");
        }
        return name.isPresent() ? access.withLogin(name.get(), password.orElseThrow()) : access;
    }

    /** Reads the password of a home's login. */
    public static String password(Path file) {
        return TextFile.read(file).text().replaceFirst("[\r\n]+\\z", "");
    }

    private Optional<Tls> tls() {
        Optional<Path> trusted = setting(authorities, "CA").map(Path::of);
        Optional<Path> shown = setting(certificate, "CERT").map(Path::of);
        Optional<Path> secret = setting(key, "KEY").map(Path::of);
        if (secret.isPresent() && shown.isEmpty()) {
            throw CommandFailure.badInput("--map-key needs --map-cert");
        }
        boolean asked = tls
                || setting(null, "TLS")
                        .filter(value -> !value.matches("(?i)0|false|no"))
                        .isPresent();
        if (!asked && trusted.isEmpty() && shown.isEmpty()) {
            return Optional.empty();
        }
        Tls trust = trusted.map(Tls::trusting).orElseGet(Tls::trustingSystem);
        return Optional.of(
                shown.map(file -> trust.withIdentity(file, secret.orElse(file))).orElse(trust));
    }

    private static Optional<String> setting(@Nullable String flag, String variable) {
        return Optional.ofNullable(flag != null ? flag : System.getenv("RINGWAY_MAP_" + variable))
                .filter(value -> !value.isEmpty());
    }
}
