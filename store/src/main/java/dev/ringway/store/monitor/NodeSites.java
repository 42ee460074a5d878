package dev.ringway.store.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.net.http.HttpEndpoint;
import dev.ringway.net.http.HttpEndpoint.Route;
import dev.ringway.net.http.Site;
import dev.ringway.report.HistoryReport;
import dev.ringway.report.Json;
import dev.ringway.report.html.HtmlRenderer;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.route.Traffic;
import dev.ringway.store.status.Diagnosis;
import dev.ringway.store.status.StoreStatus;
import dev.ringway.store.status.Vitals;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** A node's pages. Each is gathered on the loop and set on another thread, so that clients do not wait for it. */
public final class NodeSites {
    private final String name;
    private final Monitor monitor;
    private final Monitor.Sources node;
    private final Roundup roundup;

    public NodeSites(String name, Monitor monitor, Mesh mesh) {
        this.name = name;
        this.monitor = monitor;
        node = monitor.node();
        roundup = new Roundup(monitor, mesh);
    }

    /** Returns the site for the node's own port: the probes, and all else for those who know a password. */
    public Site whole(List<String> passwords, String host) {
        return new Site(
                node.obstacle(),
                Map.of(
                        "/",
                        status(this::page),
                        "/status.json",
                        status(NodeSites::json),
                        "/metrics",
                        query -> metrics()),
                new Doorkeeper(passwords, host));
    }

    /** Returns the site for a port that monitors use with no password: the probes, and metrics, which are only numbers. */
    public Site forMonitors() {
        return new Site(node.obstacle(), Map.of("/metrics", query -> metrics()), Site.Guard.NONE);
    }

    private CompletableFuture<HttpEndpoint.Page> metrics() {
        Vitals vitals = monitor.vitals();
        Traffic.Totals traffic = node.router().traffic().totals();
        return CompletableFuture.supplyAsync(() -> Site.metricsPage(Metrics.of(vitals, traffic)), node.errands());
    }

    private Route status(BiFunction<StoreStatus, ClusterMap, HttpEndpoint.Page> form) {
        return query -> roundup.gather()
                .thenApplyAsync(
                        answers -> {
                            ClusterMap map = node.directory().get().map();
                            return form.apply(new StoreStatus(new Diagnosis(map, answers, Map.of())), map);
                        },
                        node.errands());
    }

    private HttpEndpoint.Page page(StoreStatus status, ClusterMap map) {
        Page now = status.page();
        List<Block> blocks = new ArrayList<>(now.blocks());
        blocks.addAll(new HistoryReport(map).page().blocks());
        Page whole = new Page(name, "As " + name + " sees it. " + now.subject(), now.answer(), blocks);
        return new HttpEndpoint.Page(200, "text/html; charset=utf-8", HtmlRenderer.renderLive(whole));
    }

    private static HttpEndpoint.Page json(StoreStatus status, ClusterMap map) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Json.write(status, out);
        return HttpEndpoint.Page.json(out.toString(UTF_8).strip());
    }
}
