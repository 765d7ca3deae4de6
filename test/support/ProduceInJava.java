import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** With each codec in turn, commits 50 events, aborts 50, and commits one more. Arguments: brokers, topic, workspace. */
public class ProduceInJava {
  public static void main(String[] args) {
    for (String codec : new String[] {"none", "gzip", "snappy", "lz4", "zstd"}) {
      Map<String, Object> config = Map.of(
          "bootstrap.servers", args[0], "compression.type", codec, "transactional.id", args[1] + codec,
          "batch.size", 500_000, "linger.ms", 50);
      try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
        producer.initTransactions();
        for (String fate : new String[] {"committed", "aborted", "last"}) {
          producer.beginTransaction();
          for (int number = 0; number < (fate.equals("last") ? 1 : 50); number++) {
            String event = "{\"id\":\"%s-%s-%d\",\"workspace\":\"%s\",\"type\":\"payment.paid\",\"data\":\"%s\"}"
                .formatted(fate, codec, number, args[2], codec.repeat(1000));
            // The integer 0 as a key has the same bytes as the key of an abort marker.
            producer.send(new ProducerRecord<>(args[1], new byte[4], event.getBytes()));
          }
          producer.flush();
          if (fate.equals("aborted")) producer.abortTransaction();
          else producer.commitTransaction();
        }
      }
    }
  }
}
