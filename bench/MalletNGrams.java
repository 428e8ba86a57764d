import cc.mallet.pipe.TokenSequence2FeatureSequenceWithBigrams;
import cc.mallet.topics.TopicalNGrams;
import cc.mallet.types.Instance;
import cc.mallet.types.InstanceList;
import cc.mallet.types.TokenSequence;
import cc.mallet.util.Randoms;
import java.nio.file.Files;
import java.nio.file.Path;

/** Times MALLET's Topical N-gram, which its command line does not offer: FILE TOPICS SWEEPS. */
public class MalletNGrams {
  public static void main(String[] args) throws Exception {
    InstanceList documents = new InstanceList(new TokenSequence2FeatureSequenceWithBigrams());
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      documents.addThruPipe(new Instance(new TokenSequence(line.split(" ")), null, null, null));
    }
    int topics = Integer.parseInt(args[1]), sweeps = Integer.parseInt(args[2]);
    seconds(documents, topics, 1); // lets Java compile the sampler
    double start = seconds(documents, topics, 1);
    System.out.println("\n" + (seconds(documents, topics, 1 + sweeps) - start));
  }

  static double seconds(InstanceList documents, int topics, int sweeps) {
    TopicalNGrams model = new TopicalNGrams(topics, 0.1 * topics, 0.01, 0.01, 0.03, 0.2, 1000);
    long start = System.nanoTime();
    model.estimate(documents, sweeps, 0, 0, null, new Randoms(1));
    return (System.nanoTime() - start) / 1e9;
  }
}
