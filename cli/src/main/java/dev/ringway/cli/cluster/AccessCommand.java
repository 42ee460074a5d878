package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Homes;
import dev.ringway.formats.Pem;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Grant;
import dev.ringway.membership.home.Home;
import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

/** {@code ringway cluster access}. */
@Command(
        name = "access",
        description = "Show or change who may use a map in ZooKeeper.",
        footer = {
            "",
            "To change a password: allow the new one, restart every process with it, and then use it to run",
            "--revoke-others."
        })
final class AccessCommand extends Subcommand {
    @Option(names = "--allow-user", paramLabel = "NAME", description = "Let this login in too.")
    @Nullable
    String user;

    @Option(names = "--allow-password-file", paramLabel = "FILE", description = "Holds its password.")
    @Nullable
    Path passwordFile;

    @Option(
            names = "--allow-cert",
            paramLabel = "PEM",
            description = "Let in the certificates with this one's subject too. May be repeated.")
    List<Path> certificates = new ArrayList<>();

    @Option(names = "--revoke-others", description = "Shut out all but yourself and those allowed here.")
    boolean revokesOthers;

    @Override
    void run(Cluster cluster) {
        List<X500Principal> subjects = certificates.stream()
                .map(file -> Pem.certificates(file).get(0).getSubjectX500Principal())
                .toList();
        Grant grant = new Grant(logins(), subjects, revokesOthers);
        cluster.map(); // Says so if there is no map here.
        Home home = cluster.home();
        List<String> allowed = home.grant(grant);
        print(new Allowed(home.where(), allowed, home.isOpenToAll()));
    }

    private List<Access.Login> logins() {
        if (user == null && passwordFile == null) {
            return List.of();
        }
        if (user == null || passwordFile == null) {
            throw CommandFailure.badInput("a login needs both --allow-user and --allow-password-file");
        }
        String password = Homes.password(passwordFile);
        if (user.isEmpty() || user.contains(":") || password.isEmpty()) {
            throw CommandFailure.badInput("a login needs a password, and a name without a colon");
        }
        return List.of(new Access.Login(user, password));
    }

    private record Allowed(String where, List<String> allowed, boolean open) implements Report {
        @Override
        public Page page() {
            return new Page(
                    "Access",
                    "The map at " + where + ". A login is listed once for each of its passwords.",
                    open ? "Anyone who reaches ZooKeeper may change the map." : "Only these may use the map.",
                    List.of(new Block.Notes("Allowed", allowed)));
        }

        @Override
        public void writeProperties(JsonGenerator json) {
            json.writeBooleanProperty("open", open);
            Json.strings(json, "allowed", allowed);
        }
    }
}
