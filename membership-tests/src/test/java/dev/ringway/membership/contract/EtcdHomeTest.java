package dev.ringway.membership.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import dev.ringway.router.Router;
import dev.ringway.testing.Await;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.Relay;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EtcdHomeTest extends ServerContract {
    @Override
    HomeServer start() {
        return HomeServer.etcd(folder);
    }

    @Override
    HomeServer startSecure(Certificates certificates) {
        return HomeServer.etcd(
                folder,
                "--cert-file=" + certificates.certificate("server"),
                "--key-file=" + certificates.key("server"),
                "--trusted-ca-file=" + certificates.authority(),
                "--client-cert-auth",
                "--bcrypt-cost=4");
    }

    @Override
    void requireLogin(HomeServer secure, Certificates certificates, String user, String password) {
        String access = "--command-timeout=60s --dial-timeout=60s --endpoints=https://127.0.0.1:" + secure.port()
                + " --cacert=ca.pem --cert=client.pem --key=client.key ";
        etcdctl(access + "user add " + user + ":" + password);
        etcdctl(access + "auth enable");
    }

    private String etcdctl(String arguments) {
        return Program.run(folder, ("etcdctl " + arguments).split(" "));
    }

    // All servers dial the same addresses, so the relays tell the first one's calls by the URL that they announce.
    @Override
    Ensemble startEnsemble() {
        List<Integer> ports = List.of(Ports.free(), Ports.free(), Ports.free());
        List<Relay> relays =
                ports.stream().map(port -> closing(new Relay(port))).toList();
        List<Integer> advertised = relays.stream().map(Relay::port).toList();
        List<HomeServer> servers = IntStream.range(0, 3)
                .mapToObj(i -> closing(HomeServer.etcdMember(folder, i, ports.get(i), advertised)))
                .toList();
        Runnable isolate = () -> {
            relays.get(0).cut();
            relays.subList(1, 3)
                    .forEach(relay -> relay.cutThoseThatSend("urls: http://127.0.0.1:" + advertised.get(0)));
        };
        return new Ensemble(servers, isolate, () -> relays.forEach(Relay::mend));
    }

    // etcd's guide to maintenance says that such a write may have been stored.
    @Test
    void aWriteThatAFullServerRefusesIsInDoubt() {
        HomeServer full =
                closing(HomeServer.etcd(folder, "--quota-backend-bytes=1")).awaitPort();
        Home there = closing(Home.open(full.where("full"), PATIENT));
        Await.until("it answers", () -> there.read().isEmpty());
        assertThatThrownBy(() -> there.create(new byte[1]))
                .hasMessageContaining("etcd is full")
                .matches(failure -> ((HomeException) failure).isDoubtful());
    }

    @Test
    void aWatcherThatWasAwayDuringACompactionCatchesUp() throws InterruptedException {
        cluster.init(TWO);
        Relay relay = closing(new Relay(server.port()));
        Router router = closing(Router.follow(through(relay, PATIENT)));
        relay.cut();
        cluster.change(add("c"));
        cluster.change(add("d"));
        String endpoint = "--command-timeout=60s --endpoints=127.0.0.1:" + server.port();
        String revision =
                etcdctl(endpoint + " put other key -w json").replaceFirst("(?s).*\"revision\":(\\d+).*", "$1");
        assertThat(etcdctl(endpoint + " compact --physical " + revision)).contains("compacted");
        assertThat(router.epoch()).isEqualTo(1);
        relay.mend();
        Await.until("it has caught up", () -> router.epoch() == 3);
        cluster.change(add("e"));
        Await.until("it watches again", () -> router.epoch() == 4);
    }
}
