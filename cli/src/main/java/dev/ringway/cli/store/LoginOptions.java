package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.formats.TextFile;
import dev.ringway.net.transport.Tls;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.ServerException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that let a command into a store. Each has a variable in the environment; no flag takes a password itself. */
public final class LoginOptions {
    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            defaultValue = "${env:RINGWAY_PASSWORD_FILE}",
            description = "Holds the store's password; or set RINGWAY_PASSWORD.")
    @Nullable
    Path passwordFile;

    @Option(names = "--tls", description = "Reach the nodes by TLS. Implied by the next two.")
    boolean tls;

    @Option(
            names = "--ca",
            paramLabel = "PEM",
            defaultValue = "${env:RINGWAY_CA}",
            description = "Trust only these authorities; or set RINGWAY_CA.")
    @Nullable
    Path authorities;

    @Option(
            names = "--cert",
            paramLabel = "PEM",
            defaultValue = "${env:RINGWAY_CERT}",
            description = "Show this client certificate; or set RINGWAY_CERT.")
    @Nullable
    Path certificate;

    @Option(
            names = "--key",
            paramLabel = "PEM",
            defaultValue = "${env:RINGWAY_KEY}",
            description = "Its key; or set RINGWAY_KEY.")
    @Nullable
    Path key;

    public Login login() {
        Optional<SSLContext> encryption = encryption(tls, new Tls(certificate, key, authorities));
        return new Login(
                "",
                password(passwordFile, "RINGWAY_PASSWORD"),
                encryption,
                "give --password-file or set RINGWAY_PASSWORD",
                encryption.isEmpty()
                        ? "if it uses TLS, give --tls or --ca"
                        : "if it asks for a client certificate, give --cert and --key");
    }

    Stream<Path> files() {
        return Stream.of(passwordFile, authorities, certificate, key).filter(Objects::nonNull);
    }

    /** Returns the first line of a file, which may be a node's own, or else the variable. */
    static String password(@Nullable Path file, String variable) {
        if (file == null) {
            return System.getenv().getOrDefault(variable, "");
        }
        return TextFile.read(file).lines().stream()
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElseThrow(() -> CommandFailure.badInput(file + " holds no password"));
    }

    static Optional<SSLContext> encryption(boolean asked, Tls files) {
        try {
            return asked || !files.equals(new Tls(null, null, null))
                    ? Optional.of(Login.contextOf(files))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            throw CommandFailure.badInput(String.valueOf(e.getMessage()));
        }
    }

    /** A login that does not fit is the user's to mend, and so bad input. */
    public static CommandFailure failureOf(ServerException cause) {
        String message = String.valueOf(cause.getMessage());
        return cause.kind() == ServerException.Kind.LOGIN
                ? CommandFailure.badInput(message)
                : CommandFailure.failed(message);
    }
}
