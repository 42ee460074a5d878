package dev.ringway.membership.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Proposal;
import dev.ringway.testing.Program;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileHomeTest extends HomeContract {
    @TempDir
    static Path folder;

    @Override
    String where(String name) {
        return folder.resolve(name).resolve("map.json").toString();
    }

    @Test
    void aPausedProcessIsWaitedFor() throws InterruptedException {
        ClusterMap first = cluster.init(TWO);
        Program worker = process("work", where(name), "a").awaitOutput("gained");
        worker.signal("STOP");
        ClusterMap begun = cluster.commit(Proposal.of(first, add("c")), Duration.ZERO);
        assertThat(cluster.advance().awaited()).extracting(Registration::name).containsExactly("a");
        assertThat(cluster.map().epoch()).isEqualTo(2);
        worker.signal("CONT");
        assertThat(cluster.finish(begun, state -> {}).epoch()).isEqualTo(4);
        assertThat(worker.output()).contains("lost in 1");
    }
}
