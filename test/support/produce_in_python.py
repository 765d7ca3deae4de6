"""A service that knows nothing of Hookrail. Usage: BROKERS TOPIC TENANT"""
import sys

from confluent_kafka import Producer

brokers, topic, tenant = sys.argv[1:]
producer = Producer({"bootstrap.servers": brokers, "compression.type": "zstd"})
for number in range(20):
    payment = '{ "id": 900719925474099%05d, "amount": 10.50, "payer": "Zo\\u00eb" }' % number
    value = '{"kind": "payment.paid", "at": 1798884000, "payment": %s}' % payment
    producer.produce(topic, value, key="account-%d" % (number % 3), headers={"tenant": tenant})
sys.exit(producer.flush(60))
