package dev.ringway.replication.coordinator;

import dev.ringway.replication.host.Counters;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peers;
import java.util.function.Function;

/**
 * What all the slots of one node share.
 *
 * @param upkeep starts the background work of a term
 */
public record Context(
        Settings settings,
        Resources resources,
        Clock clock,
        Peers peers,
        Counters counters,
        Requests requests,
        Jobs jobs,
        Agenda agenda,
        Function<Tenure, Upkeep> upkeep) {}
