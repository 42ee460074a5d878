package dev.ringway.cli.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.transport.Address;
import dev.ringway.store.NodeSettings;
import dev.ringway.store.peer.Protection;
import dev.ringway.testing.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeFileTest {
    @TempDir
    Path folder;

    private NodeFile write(String node, String settings) throws IOException {
        return new NodeFile(Files.writeString(
                Files.createDirectories(folder.resolve(node)).resolve("node.yml"),
                "name: " + node + "\nmap: ../map.json\ndata: .\n" + settings));
    }

    @Test
    void aSiblingSharesAllButItsPorts() throws IOException {
        Certificate.create(folder, "store");
        NodeFile first = write("node-1", """
                password_file: my passwords
                secret: "null\\t0123456789 \\U0001F511 #"
                tls: {cert: ../store.crt, key: ../store.key, client_certs: true}
                listen: '[::1]:7001'
                cluster_port: 8001
                monitor: 127.0.0.1:9701
                memory: 64MiB
                """);
        Files.writeString(folder.resolve("node-1/my passwords"), "old\nnew\n");

        NodeFile sibling = write("node-4", first.forSibling(folder.resolve("node-4"), 3));
        NodeSettings settings = sibling.settings();
        assertThat(settings.passwords()).containsExactly("old", "new");
        assertThat(settings.secrets()).isEqualTo(first.settings().secrets());
        assertThat(settings.protections()).containsExactly(Protection.values());
        assertThat(settings.listen()).contains(new Address("::1", 7004));
        assertThat(settings.clusterPort()).contains(8004);
        assertThat(settings.monitor()).contains(Address.loopback(9704));
        assertThat(settings.memory()).isEqualTo(64 << 20);
        assertThat(sibling.isAsStrictAs(first)).isTrue();
    }

    @Test
    void aPasswordThatTheStoreHasDroppedIsLessStrict() throws IOException {
        assertThat(write("node-4", "password: old").isAsStrictAs(write("node-1", "password: new")))
                .isFalse();
    }
}
