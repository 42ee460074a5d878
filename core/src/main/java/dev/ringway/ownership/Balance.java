package dev.ringway.ownership;

/**
 * How far the nodes' shares stray from what each should hold. A node's <em>load</em> is the one over the other, so 1
 * is perfect. Nodes that should hold nothing do not count.
 *
 * @param fullest the index of the node with the highest load
 * @param stddevOverMean the root mean square of the loads' distances from 1
 */
public record Balance(int fullest, double maxOverMean, double minOverMean, double stddevOverMean) {
    /** Compares two arrays of shares by node. */
    public static Balance of(double[] shares, double[] wanted) {
        int fullest = 0;
        int counted = 0;
        double most = -1;
        double least = Double.MAX_VALUE;
        double squares = 0;
        for (int node = 0; node < shares.length; node++) {
            if (wanted[node] > 0) {
                double load = shares[node] / wanted[node];
                fullest = load > most ? node : fullest;
                most = Math.max(most, load);
                least = Math.min(least, load);
                squares += (load - 1) * (load - 1);
                counted++;
            }
        }
        return new Balance(fullest, most, least, Math.sqrt(squares / counted));
    }
}
