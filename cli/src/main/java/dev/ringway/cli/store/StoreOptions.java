package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Homes;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.net.transport.Address;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.transfer.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which running store a command works on. */
final class StoreOptions {
    @Option(names = "--map", paramLabel = "WHERE", description = Homes.WHERE + " Or set RINGWAY_MAP.")
    @Nullable
    String where;

    @Option(
            names = "--node",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "Any node, in place of --map. Give several to outlast the failure of one.")
    List<String> nodes = new ArrayList<>();

    @Mixin
    LoginOptions login = new LoginOptions();

    @Mixin
    Homes homes = new Homes();

    /** Runs work on the store, and ends the command if it or another server fails. */
    <T> T with(Function<Store, T> work) {
        try (Store store = connect()) {
            return work.apply(store);
        } catch (ServerException e) {
            throw LoginOptions.failureOf(e);
        } catch (ProtocolException e) {
            throw CommandFailure.failed("a server does not answer as Redis does: " + e.getMessage());
        }
    }

    /** Returns the files that say where the store is and let a command in. */
    Stream<Path> files() {
        Stream<Path> map = Stream.of(home())
                .filter(home -> !home.isEmpty() && !home.contains("://"))
                .map(Path::of);
        return Stream.concat(map, login.files());
    }

    private String home() {
        return where != null ? where : System.getenv().getOrDefault("RINGWAY_MAP", "");
    }

    private Store connect() {
        if (!nodes.isEmpty()) {
            if (where != null) {
                throw CommandFailure.badInput("give either --map or --node");
            }
            return new Store(nodes.stream().map(StoreOptions::address).toList(), login.login(), "");
        }
        String home = home();
        if (home.isEmpty()) {
            throw CommandFailure.badInput(
                    "say which store: --map ringway-data/map.json, or any node, as in --node 127.0.0.1:7001");
        }
        ClusterMap map = homes.read(home);
        Roster roster = map.roster()
                .orElseThrow(() -> CommandFailure.badInput("no node of a store has ever run with that map"));
        List<Address> running = roster.members().stream()
                .map(member -> address(member.address()))
                .toList();
        return new Store(running, login.login(), map.cluster());
    }

    private static Address address(String text) {
        try {
            Address address = Address.parse(text);
            if (!address.isUnix() && !text.contains("@") && !text.contains("/")) {
                return address;
            }
        } catch (IllegalArgumentException e) {
            // Reported below, without the text, which may hold a password.
        }
        throw CommandFailure.badInput("--node must be host:port, such as 127.0.0.1:7001");
    }
}
