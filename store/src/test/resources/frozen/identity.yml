format: 1
cluster: '3dbc253a-9727-4e20-b76f-c7b6ac87b825'
disk: 74f348ef-eeac-46e3-89a1-8b54a678e837
