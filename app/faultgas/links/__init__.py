"""MQTT and Modbus: thin adapters on the services. Their libraries are the `links` extra."""
