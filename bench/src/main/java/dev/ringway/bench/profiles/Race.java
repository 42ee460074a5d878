package dev.ringway.bench.profiles;

import dev.ringway.bench.Keys;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What the benchmarks here share: from a string key to its owner on one thread, with both sides checked to agree. */
@State(Scope.Thread)
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters.
public abstract class Race {
    private static final int CHECKED = 200;

    @Param("10")
    public int nodes;

    @Param("SHORT")
    public Keys shape;

    String[] keys;

    /** Makes the keys, and throws unless both sides give the same answers. */
    void start(Function<String, Object> ours, Function<String, Object> peer) {
        keys = shape.generate();
        for (int i = 0; i < CHECKED; i++) {
            if (!ours.apply(keys[i]).equals(peer.apply(keys[i]))) {
                throw new IllegalStateException(
                        keys[i] + ": " + ours.apply(keys[i]) + " against " + peer.apply(keys[i]));
            }
        }
        System.gc(); // Compacts the peer's structures, as a long-running service would have.
    }

    /** Stands in for a part of a peer that needs a live cluster, and that no lookup calls. */
    static <T> T stub(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> switch (method.getName()) {
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "equals" -> System.identityHashCode(proxy) == System.identityHashCode(args[0]);
                    default -> answers.get(method.getName());
                }));
    }
}
