from ink2mqtt.cli import main

main()
