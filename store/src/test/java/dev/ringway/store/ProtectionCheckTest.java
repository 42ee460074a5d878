package dev.ringway.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Roster;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.store.peer.Handshake.Introduction;
import dev.ringway.store.peer.Protection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Members 1 to 3 hold the slots. This node is member 4, which has no password. */
class ProtectionCheckTest {
    private static final Introduction OPEN = new Introduction(Set.of(), 0);
    private static final Introduction JUST_STARTED_WITH_PASSWORD = new Introduction(Set.of(Protection.PASSWORD), 0);

    private final Roster roster = Roster.of(Planner.table(Topology.named("a", "b", "c"), 3));
    private final List<Throwable> stops = new ArrayList<>();
    private final ProtectionCheck check = new ProtectionCheck(
            new NodeSettings(
                    "d",
                    Path.of("d"),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    List.of(),
                    Optional.empty(),
                    0,
                    OptionalLong.empty(),
                    1),
            4,
            () -> roster,
            stops::add);

    @Test
    void newcomersThatMetWhileTheStoreWasDownAreRefusedWhenItStarts() {
        assertThat(check.admits(5, OPEN)).isTrue();
        assertThat(check.admits(1, JUST_STARTED_WITH_PASSWORD)).isFalse();
        assertThat(stops).singleElement().asString().contains("a asks clients for a password");
    }

    @Test
    void aNodeOfAnOpenStoreGoesOnWhileThePasswordIsAdded() {
        assertThat(check.admits(1, OPEN)).isTrue();
        assertThat(check.admits(2, OPEN)).isTrue();
        assertThat(check.admits(3, JUST_STARTED_WITH_PASSWORD)).isTrue();
        assertThat(check.lags()).isTrue();
        assertThat(stops).isEmpty();
    }
}
