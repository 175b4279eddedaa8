from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_traces_and_briefs"),
    ]

    operations = [
        migrations.RunSQL(
            "UPDATE projects_job SET queue = 'fast' WHERE queue = 'steps'",
            reverse_sql="UPDATE projects_job SET queue = 'steps' WHERE queue IN ('fast', 'deep')",
        ),
    ]
