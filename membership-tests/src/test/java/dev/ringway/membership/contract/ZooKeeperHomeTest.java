package dev.ringway.membership.contract;

import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Relay;
import java.util.ArrayList;
import java.util.List;

class ZooKeeperHomeTest extends ServerContract {
    @Override
    HomeServer start() {
        return HomeServer.zooKeeper(folder);
    }

    @Override
    HomeServer startSecure(Certificates certificates) {
        return HomeServer.zooKeeper(
                folder,
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                "ssl.keyStore.location=" + certificates.certificate("server-both"),
                "ssl.trustStore.location=" + certificates.authority(),
                "ssl.clientAuth=need");
    }

    // The map's nodes are guarded by whichever login made them.
    @Override
    void requireLogin(HomeServer secure, Certificates certificates, String user, String password) {}

    @Override
    Ensemble startEnsemble() {
        // Two ports a server: one for followers, one for elections.
        int first = Ports.freeRun(6);
        List<Relay> relays = new ArrayList<>();
        List<HomeServer> servers = new ArrayList<>();
        for (int self = 0; self < 3; self++) {
            List<String> settings = new ArrayList<>(List.of("initLimit=40", "syncLimit=10"));
            for (int other = 0; other < 3; other++) {
                String line = "server." + (other + 1) + "=127.0.0.1";
                for (int port : List.of(first + 2 * other, first + 2 * other + 1)) {
                    if ((self == 0) != (other == 0)) {
                        relays.add(closing(new Relay(port)));
                        port = relays.get(relays.size() - 1).port();
                    }
                    line += ":" + port;
                }
                settings.add(line);
            }
            servers.add(closing(HomeServer.zooKeeperMember(folder, self + 1, settings.toArray(String[]::new))));
        }
        return new Ensemble(servers, () -> relays.forEach(Relay::cut), () -> relays.forEach(Relay::mend));
    }
}
