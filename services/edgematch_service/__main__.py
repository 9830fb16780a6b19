from edgematch_service.cli import main

main()
