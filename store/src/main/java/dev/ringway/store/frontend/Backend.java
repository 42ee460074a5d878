package dev.ringway.store.frontend;

import dev.ringway.net.frontend.Clients;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.route.ClusterAddresses;
import dev.ringway.store.route.Directory;
import dev.ringway.store.route.Router;
import dev.ringway.store.status.Vitals;
import java.util.function.Supplier;

/** The parts of a node that its clients' connections share. */
public record Backend(
        Engine engine,
        Router router,
        Supplier<Directory> directory,
        Clients clients,
        ClusterAddresses clusterAddresses,
        Supplier<Vitals> vitals,
        WalkBudget walks,
        KeyCount allKeys,
        KeyCount ownKeys) {
    public Backend(
            Engine engine,
            Router router,
            Supplier<Directory> directory,
            Clients clients,
            ClusterAddresses addresses,
            Supplier<Vitals> vitals) {
        this(engine, router, directory, clients, addresses, vitals, new WalkBudget(), new KeyCount(), new KeyCount());
    }
}
