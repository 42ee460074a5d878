package dev.ringway.membership.contract;

import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.router.Keys;
import dev.ringway.router.Worker;
import dev.ringway.testing.Await;
import java.time.Duration;

/** {@code race WHERE PREFIX} adds nodes as fast as it can. {@code work WHERE NAME} is a worker with a short lease. */
public final class OtherProcess {
    static final int CHANGES = 10;

    private OtherProcess() {}

    public static void main(String[] args) throws InterruptedException {
        try (Home home = Home.open(
                args[1], HomeContract.PATIENT.withLease(Duration.ofSeconds(args[0].equals("work") ? 3 : 60)))) {
            Cluster cluster = new Cluster(home);
            Await.until("the home answers", () -> cluster.map().epoch() > 0);
            if (args[0].equals("work")) {
                work(home, args[2]);
            }
            System.out.println("ready");
            Await.until("the race starts", () -> cluster.map().epoch() > 1);
            for (int i = 0; i < CHANGES; i++) {
                cluster.change(HomeContract.add(args[2] + i));
            }
        }
    }

    private static void work(Home home, String name) throws InterruptedException {
        Worker.Listener printing = new Worker.Listener() {
            @Override
            public void gained(Keys keys, long epoch) {
                System.out.println("gained in " + epoch);
            }

            @Override
            public void lost(Keys keys, long epoch) {
                System.out.println("lost in " + epoch);
            }
        };
        Await.until("it starts within its lease", () -> Worker.start(home, name, printing) != null);
        Thread.currentThread().join();
    }
}
